# The host's commands, and the daily backup. Both hold NATS's admin password, so neither is kept
# running. They are in one List so that they can share a description of their pod.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: backups
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}

  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: tools
    spec:
      replicas: 0
      serviceName: tools
      selector: {matchLabels: {app: tools}}
      template:
        metadata: {labels: {app: tools}}
        spec: &pod
          automountServiceAccountToken: false
          enableServiceLinks: false
          terminationGracePeriodSeconds: 1
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          volumes: [{name: backups, persistentVolumeClaim: {claimName: backups}}]
          containers:
            - &container
              name: tools
              image: wordrace
              command: [sleep, infinity]
              # It has no /tmp, so that a backup can't be saved where it would vanish with the pod.
              workingDir: /backups
              volumeMounts: [{name: backups, mountPath: /backups}]
              securityContext:
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              envFrom: [{configMapRef: {name: settings}}]
              env:
                # `check` sorts a large log in a temporary file.
                - {name: TMPDIR, value: /backups}
                - name: NATS_ADMIN_PASSWORD
                  valueFrom: {secretKeyRef: {name: passwords, key: NATS_ADMIN_PASSWORD}}
                - name: WORDRACE_NATS_URL
                  value: "nats://admin:$(NATS_ADMIN_PASSWORD)@nats-0.nats:4222,\
                    nats://admin:$(NATS_ADMIN_PASSWORD)@nats-1.nats:4222,\
                    nats://admin:$(NATS_ADMIN_PASSWORD)@nats-2.nats:4222"
                - name: POSTGRES_PASSWORD
                  valueFrom: {secretKeyRef: {name: passwords, key: POSTGRES_PASSWORD}}
                - name: WORDRACE_DATABASE_URL
                  value: postgresql://wordrace:$(POSTGRES_PASSWORD)@postgres:5432/wordrace
                - name: WORDRACE_REPLICAS
                  valueFrom:
                    secretKeyRef: {name: passwords, key: WORDRACE_REPLICAS, optional: true}
                - name: WORDRACE_LOG_MAX_BYTES
                  valueFrom:
                    secretKeyRef: {name: passwords, key: WORDRACE_LOG_MAX_BYTES, optional: true}
                - name: WORDRACE_LOG_COMPRESSION
                  valueFrom:
                    secretKeyRef: {name: passwords, key: WORDRACE_LOG_COMPRESSION, optional: true}
                - name: WORDRACE_BACKUP_KEEP
                  valueFrom:
                    secretKeyRef: {name: passwords, key: WORDRACE_BACKUP_KEEP, optional: true}

  - apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: backup
      labels: {tier: services}
    spec:
      schedule: 17 4 * * *
      concurrencyPolicy: Forbid
      jobTemplate:
        spec:
          backoffLimit: 2
          # A job that is stuck would otherwise hold back every later one.
          activeDeadlineSeconds: 21600
          template:
            metadata: {labels: {app: backup}}
            spec:
              <<: *pod
              restartPolicy: Never
              containers:
                - <<: *container
                  command:
                    - sh
                    - -c
                    - '[ "$WORDRACE_BACKUP_KEEP" = 0 ] || exec wordrace backup /backups'
