# What the three Deployments have in common.
# A restore applies everything that lacks this label, since nothing may run beside it.
- {op: add, path: /metadata/labels, value: {tier: services}}
- {op: add, path: /spec/replicas, value: 2}
- op: add
  path: /spec/strategy
  value: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
- {op: add, path: /spec/template/spec/automountServiceAccountToken, value: false}
- {op: add, path: /spec/template/spec/enableServiceLinks, value: false}
- op: add
  path: /spec/template/spec/volumes
  value: [{name: tmp, emptyDir: {medium: Memory, sizeLimit: 16Mi}}]
- op: add
  path: /spec/template/spec/containers/0/volumeMounts
  value: [{name: tmp, mountPath: /tmp}]
- op: add
  path: /spec/template/spec/containers/0/envFrom
  value: [{configMapRef: {name: settings}}]
- op: add
  path: /spec/template/spec/containers/0/ports
  value: [{name: http, containerPort: 8000}]
- op: add
  path: /spec/template/spec/containers/0/startupProbe
  value: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
- op: add
  path: /spec/template/spec/containers/0/livenessProbe
  value: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5}
- op: add
  path: /spec/template/spec/containers/0/readinessProbe
  value: {httpGet: {path: /readyz, port: http}, periodSeconds: 3, timeoutSeconds: 3}
- op: add
  path: /spec/template/spec/containers/0/resources
  value: {requests: {cpu: 250m, memory: 256Mi}}
- op: add
  path: /spec/template/spec/containers/0/securityContext
  value:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    readOnlyRootFilesystem: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
