image:
  # Build it from deploy/Dockerfile and push it to a registry that your nodes can pull from.
  repository: ownerscope
  # The chart's appVersion, if empty.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs `database`.
replicas: 1

# Where users reach it: https://ownerscope.example.com. Needed for sign-in and the Ingress.
publicUrl: ''

# What the page, notices and the fleet table call this cluster. It is also its name in the API's paths.
# Give each its own where several share a database.
clusterName: ''

notices:
  # A Secret whose key `url` is a Slack-compatible webhook, which is told of each new finding and its end.
  existingSecret: ''

writes:
  # With sign-in this grants the right to impersonate; without it, the right to patch and delete anything.
  enabled: false
  # Whom the server may impersonate. While either list is empty, its token is as strong as cluster-admin.
  # A user's write fails unless their name and all their groups are allowed.
  # A script's account is `system:serviceaccount:NAMESPACE:NAME` among the users, and needs no group.
  users: []
  groups: []

auth:
  # none: listens on the Pod's loopback only, for `kubectl port-forward`. Or oidc, or proxy.
  mode: none
  # As the API server's. For a claim other than email, its default is the issuer and `#`.
  # To confirm that it has none, add `--user-prefix=` to extraArgs.
  userPrefix: ''
  groupPrefix: ''
  # With their prefix.
  adminGroups: []
  # For proxy: the addresses of the proxy alone. Whoever connects from one can name any user.
  trustedProxies: []
  oidc:
    issuer: ''
    clientId: ''
    # A Secret with the keys `session-secret` and, unless the client is public, `client-secret`.
    existingSecret: ''
    scopes: openid email profile
    usernameClaim: email
    groupsClaim: groups

# Listing Secrets' metadata takes the right to list Secrets, which is also the right to read their values.
# Ownerscope never fetches those, but its token could. Name Secret here to withhold that right: the role then
# lists the API groups that exist at install time, and a group that comes later is a gap until the next upgrade.
excludeKinds: []

rbac:
  create: true
  # With excludeKinds: further API groups to read, for `helm template`, which cannot ask the cluster.
  extraApiGroups: []

history:
  # How long deletions and saved manifests are kept. '0' keeps none.
  keep: 30d
  # A million records take about 400 MB.
  limit: 1000000

# Where to learn who deleted what. docs/history.md has the API server's side.
audit:
  # A Secret whose key `token` is what the API server's audit webhook sends. It needs a mode of sign-in.
  existingSecret: ''
  # Or the path of the audit log on the Node. The Pod must run on that Node, as a user who may read it.
  logFile: ''

stuckAfter: 5m
# The contents of the --config file, such as ignore rules.
config: {}
extraArgs: []
extraEnv: []
# Such as a sign-in proxy beside it.
extraContainers: []
# Such as the CA of the database or of the sign-in provider. The mounts are the server's.
extraVolumes: []
extraVolumeMounts: []

database:
  # A Secret whose key `url` is a PostgreSQL URL. Without it, SQLite is kept on the volume below.
  # Releases on several clusters that share it show each other on the fleet page.
  existingSecret: ''

persistence:
  # If false, incidents and the audit log go with the Pod.
  enabled: true
  size: 1Gi
  storageClass: ''

ingress:
  enabled: false
  className: ''
  tlsSecret: ''
  # The event stream must be neither buffered nor timed out, and dumps are large.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
    # For the session cookie. proxy-busy-buffers-size follows it, unless you set that too.
    nginx.ingress.kubernetes.io/proxy-buffer-size: 32k
    nginx.ingress.kubernetes.io/proxy-body-size: 128m

# Both need the Prometheus Operator's CRDs, and a mode of sign-in.
serviceMonitor:
  enabled: false
  labels: {}
alerts:
  enabled: false
  labels: {}
  stuckSeconds: 1800

resources:
  requests:
    cpu: 100m
    memory: 512Mi
  limits:
    memory: 2Gi

podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
nodeSelector: {}
tolerations: []
affinity: {}
