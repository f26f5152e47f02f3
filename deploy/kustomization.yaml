# The same topology for Kubernetes. See docs/cluster.md.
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
  - kubernetes/ingress.yaml
  - kubernetes/tools.yaml

patches:
  - path: kubernetes/every-service.yaml
    target: {kind: Deployment}

images:
  # Where you pushed the image that deploy/Dockerfile builds.
  - {name: wordrace, newName: registry.example.org/wordrace, newTag: 0.1.0}

configMapGenerator:
  - name: nats
    files: [nats/cluster.conf, nats/server.conf, nats/users.conf]
  # Defaults. A line in .env comes before any of them.
  - name: settings
    literals:
      - WORDRACE_REPLICAS=3
      - WORDRACE_PUBLIC_URL=https://copied-from-dot-env
      # 14 GiB of each NATS node's 20Gi. No game worker can see that disk, so this stands guard.
      - WORDRACE_LOG_MAX_BYTES=15032385536
  # Only the source of DOMAIN below. The annotation keeps it out of what is applied.
  - name: dot-env
    envs: [.env]
    options: {annotations: {config.kubernetes.io/local-config: "true"}}

secretGenerator:
  - name: passwords
    envs: [.env]

replacements:
  - source: {kind: ConfigMap, name: dot-env, fieldPath: data.DOMAIN}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
      - select: {kind: ConfigMap, name: settings}
        fieldPaths: [data.WORDRACE_PUBLIC_URL]
        options: {delimiter: //, index: 1}
