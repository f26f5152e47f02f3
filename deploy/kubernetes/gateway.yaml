apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
        - name: gateway
          image: wordrace
          args: [gateway]
          env:
            - name: NATS_GATEWAY_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: NATS_GATEWAY_PASSWORD}}
            - name: WORDRACE_NATS_URL
              value: "nats://gateway:$(NATS_GATEWAY_PASSWORD)@nats-0.nats:4222,\
                nats://gateway:$(NATS_GATEWAY_PASSWORD)@nats-1.nats:4222,\
                nats://gateway:$(NATS_GATEWAY_PASSWORD)@nats-2.nats:4222"
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: passwords, key: POSTGRES_PASSWORD}}
            - name: WORDRACE_DATABASE_URL
              value: postgresql://wordrace:$(POSTGRES_PASSWORD)@postgres:5432/wordrace
            - name: WORDRACE_LOG_LEVEL
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_LOG_LEVEL, optional: true}
            - name: WORDRACE_PUBLIC_URL
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_PUBLIC_URL, optional: true}
            - name: WORDRACE_TRUSTED_PROXIES
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_TRUSTED_PROXIES, optional: true}
            - name: WORDRACE_DEMO
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_DEMO, optional: true}
            - name: WORDRACE_RATE_LIMITS
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_RATE_LIMITS, optional: true}
            - name: WORDRACE_LIMITS
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_LIMITS, optional: true}
            - name: WORDRACE_EXEMPT_NETWORKS
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_EXEMPT_NETWORKS, optional: true}
            - name: WORDRACE_STRIPE_PAYMENT_LINK
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_STRIPE_PAYMENT_LINK, optional: true}
            - name: WORDRACE_STRIPE_PAYMENT_LINK_ID
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_STRIPE_PAYMENT_LINK_ID, optional: true}
            - name: WORDRACE_STRIPE_WEBHOOK_SECRET
              valueFrom:
                secretKeyRef: {name: passwords, key: WORDRACE_STRIPE_WEBHOOK_SECRET, optional: true}
          lifecycle:
            # Time for the ingress to stop sending players here.
            preStop: {exec: {command: [sleep, "5"]}}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app: gateway}
  ports: [{name: http, port: 80, targetPort: http}]
