apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  clusterIP: None
  # A node is ready only once it has found the others.
  publishNotReadyAddresses: true
  selector: {app: nats}
  ports: [{name: client, port: 4222}, {name: cluster, port: 6222}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: nats}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats
  replicas: 3
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: nats}}
  template:
    metadata: {labels: {app: nats}}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: nats}}
      containers:
        - name: nats
          image: nats:2.15-alpine
          args: [--config, /etc/wordrace/cluster.conf, --http_port, "8222"]
          env:
            - name: NATS_ADMIN_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_ADMIN_PASSWORD}}
            - name: NATS_GAME_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_GAME_PASSWORD}}
            - name: NATS_GATEWAY_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_GATEWAY_PASSWORD}}
            - name: NATS_LEADERBOARD_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_LEADERBOARD_PASSWORD}}
            - name: NATS_ROUTE_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_ROUTE_PASSWORD}}
            - name: NATS_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - {name: NATS_LISTEN, value: '"0.0.0.0:4222"'}
            - {name: NATS_CLUSTER_LISTEN, value: '"0.0.0.0:6222"'}
            - {name: NATS_STORE, value: '"/data"'}
            - name: NATS_ROUTES
              value: >-
                ["nats://route:$(NATS_ROUTE_PASSWORD)@nats-0.nats:6222",
                "nats://route:$(NATS_ROUTE_PASSWORD)@nats-1.nats:6222",
                "nats://route:$(NATS_ROUTE_PASSWORD)@nats-2.nats:6222"]
          readinessProbe:
            httpGet: {path: /healthz, port: 8222}
          volumeMounts:
            - {name: conf, mountPath: /etc/wordrace}
            - {name: data, mountPath: /data}
      volumes:
        - {name: conf, configMap: {name: nats}}
  volumeClaimTemplates:
    # WORDRACE_LOG_MAX_BYTES in kustomization.yaml must stay well under this size.
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
