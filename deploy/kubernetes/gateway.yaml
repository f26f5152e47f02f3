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
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
spec:
  tls: [{hosts: [copied-from-the-rule], secretName: wordrace-tls}]
  rules:
    # Put your own name here. The certificate's host and WORDRACE_PUBLIC_URL follow it.
    - host: play.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: gateway, port: {name: http}}}
