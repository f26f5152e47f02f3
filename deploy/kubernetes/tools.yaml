# For the host's commands. It holds NATS's admin password, so it runs only while you scale it up.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tools
spec:
  replicas: 0
  serviceName: tools
  selector: {matchLabels: {app: tools}}
  template:
    metadata: {labels: {app: tools}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 1
      volumes: [{name: backups, emptyDir: {}}]
      containers:
        - name: tools
          image: wordrace
          command: [sleep, infinity]
          workingDir: /backups
          volumeMounts: [{name: backups, mountPath: /backups}]
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          envFrom: [{configMapRef: {name: settings}}]
          env:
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
