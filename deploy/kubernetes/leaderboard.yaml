apiVersion: apps/v1
kind: Deployment
metadata:
  name: leaderboard
spec:
  selector: {matchLabels: {app: leaderboard}}
  template:
    metadata: {labels: {app: leaderboard}}
    spec:
      containers:
        - name: leaderboard
          image: wordrace
          args: [leaderboard]
          env:
            - name: NATS_LEADERBOARD_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_LEADERBOARD_PASSWORD}}
            - name: WORDRACE_NATS_URL
              value: "nats://leaderboard:$(NATS_LEADERBOARD_PASSWORD)@nats-0.nats:4222,\
                nats://leaderboard:$(NATS_LEADERBOARD_PASSWORD)@nats-1.nats:4222,\
                nats://leaderboard:$(NATS_LEADERBOARD_PASSWORD)@nats-2.nats:4222"
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: POSTGRES_PASSWORD}}
            - name: WORDRACE_DATABASE_URL
              value: postgresql://wordrace:$(POSTGRES_PASSWORD)@postgres:5432/wordrace
            - {name: WORDRACE_HEALTH_PORT, value: "8000"}
            - name: WORDRACE_LOG_LEVEL
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_LOG_LEVEL, optional: true}
