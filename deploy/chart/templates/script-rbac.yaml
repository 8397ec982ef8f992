{{- /* A ServiceAccount is impersonated in its own namespace, so a ClusterRole could not name just one. */}}
{{- if and .Values.rbac.create .Values.writes.enabled (eq .Values.auth.mode "oidc") }}
{{- $accounts := dict }}
{{- range .Values.writes.users }}
{{- if regexMatch "^system:serviceaccount:[^:]+:[^:]+$" . }}
{{- $parts := splitList ":" . }}
{{- $_ := set $accounts (index $parts 2) (append (get $accounts (index $parts 2) | default list) (last $parts)) }}
{{- end }}
{{- end }}
{{- range $namespace, $names := $accounts }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "ownerscope.clusterName" $ }}
  namespace: {{ quote $namespace }}
  labels:
    {{- include "ownerscope.labels" $ | nindent 4 }}
rules:
  - apiGroups: ['']
    resources: [serviceaccounts]
    verbs: [impersonate]
    resourceNames: {{ toJson $names }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "ownerscope.clusterName" $ }}
  namespace: {{ quote $namespace }}
  labels:
    {{- include "ownerscope.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "ownerscope.clusterName" $ }}
subjects:
  - kind: ServiceAccount
    name: {{ include "ownerscope.name" $ }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- end }}
