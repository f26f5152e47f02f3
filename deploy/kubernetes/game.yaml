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
