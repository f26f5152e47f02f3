# The same topology for Kubernetes. See docs/hosting.md.
#   deploy/make-env play.example.org
#   kubectl apply --kustomize deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: wordrace

resources:
  - kubernetes/namespace.yaml
  - kubernetes/nats.yaml
  - kubernetes/postgres.yaml
  - kubernetes/game.yaml
  - kubernetes/leaderboard.yaml
  - kubernetes/gateway.yaml
  - kubernetes/tools.yaml

patches:
  - path: kubernetes/every-service.yaml
    target: {kind: Deployment}

images:
  # Where you pushed the image that deploy/Dockerfile builds.
  - {name: wordrace, newName: wordrace, newTag: 0.1.0}

configMapGenerator:
  - name: nats
    files: [nats/cluster.conf, nats/server.conf, nats/users.conf]
  - name: settings
    literals:
      - WORDRACE_REPLICAS=3
      - WORDRACE_PUBLIC_URL=https://play.example.org
      # The addresses of your ingress controller's pods. Until then all players share one limit.
      - WORDRACE_TRUSTED_PROXIES=

secretGenerator:
  - name: passwords
    envs: [.env]

replacements:
  - source: {kind: Ingress, name: gateway, fieldPath: spec.rules.0.host}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.tls.0.hosts.0]
      - select: {kind: ConfigMap, name: settings}
        fieldPaths: [data.WORDRACE_PUBLIC_URL]
        options: {delimiter: //, index: 1}
