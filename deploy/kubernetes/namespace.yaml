apiVersion: v1
kind: Namespace
metadata:
  name: wordrace
---
# Only Wordrace's own pods may reach NATS and PostgreSQL.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: servers
spec:
  podSelector:
    matchExpressions: [{key: app, operator: In, values: [nats, postgres]}]
  ingress:
    - from: [{podSelector: {}}]
