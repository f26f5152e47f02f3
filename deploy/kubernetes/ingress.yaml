apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    # Traefik would otherwise serve plain HTTP too. Its chart and k3s give port 443 this name.
    traefik.ingress.kubernetes.io/router.entrypoints: websecure
    # The rest are for the two controllers that are built on nginx.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "120"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "120"
    nginx.org/proxy-read-timeout: 120s
    nginx.org/proxy-send-timeout: 120s
    nginx.org/websocket-services: gateway
spec:
  # Put your own controller's class here. `kubectl get ingressclass` lists them.
  ingressClassName: traefik
  tls: [{hosts: [copied-from-dot-env], secretName: wordrace-tls}]
  rules:
    - host: copied-from-dot-env
      http:
        paths:
          - path: /metrics
            pathType: Prefix
            backend: {service: {name: closed, port: {name: http}}}
          - path: /
            pathType: Prefix
            backend: {service: {name: gateway, port: {name: http}}}
---
# An Ingress has no standard way to refuse a path, so /metrics goes to a port that nothing listens
# on. A Service with no pods wouldn't do: Traefik can drop such a rule, and use the one for /.
apiVersion: v1
kind: Service
metadata:
  name: closed
spec:
  selector: {app: gateway}
  ports: [{name: http, port: 80, targetPort: 9}]
