apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
spec:
  selector: {matchLabels: {app: game}}
  template:
    metadata: {labels: {app: game}}
    spec:
      containers:
        - name: game
          image: wordrace
          args: [game]
          env:
            - name: NATS_GAME_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_GAME_PASSWORD}}
            - name: WORDRACE_NATS_URL
              value: "nats://game:$(NATS_GAME_PASSWORD)@nats-0.nats:4222,\
                nats://game:$(NATS_GAME_PASSWORD)@nats-1.nats:4222,\
                nats://game:$(NATS_GAME_PASSWORD)@nats-2.nats:4222"
            - {name: WORDRACE_HEALTH_PORT, value: "8000"}
            - name: WORDRACE_LOG_LEVEL
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_LOG_LEVEL, optional: true}
            - name: WORDRACE_REPLICAS
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_REPLICAS, optional: true}
            - name: WORDRACE_PARTITIONS
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_PARTITIONS, optional: true}
            - name: WORDRACE_LOG_MAX_BYTES
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_LOG_MAX_BYTES, optional: true}
            - name: WORDRACE_LOG_COMPRESSION
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_LOG_COMPRESSION, optional: true}
            - name: WORDRACE_AUTO_SWITCH_ON
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_AUTO_SWITCH_ON, optional: true}
            - name: WORDRACE_DEMO
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_DEMO, optional: true}
            - name: WORDRACE_RATE_LIMITS
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_RATE_LIMITS, optional: true}
            - name: WORDRACE_BACKUP_KEEP
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_BACKUP_KEEP, optional: true}
