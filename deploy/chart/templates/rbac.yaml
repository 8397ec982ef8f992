{{- if .Values.rbac.create }}
{{- $signsIn := ne .Values.auth.mode "none" }}
{{- /* No `get`: on every resource it would include pods/exec and nodes/proxy. */}}
{{- $verbs := list "list" "watch" }}
{{- if and .Values.writes.enabled (not $signsIn) }}
{{- $verbs = concat $verbs (list "get" "patch" "delete") }}
{{- end }}
{{- $excluded := list }}
{{- range .Values.excludeKinds }}
{{- $excluded = concat $excluded (list (lower .) (printf "%ss" (lower .))) }}
{{- end }}
{{- $core := list "configmaps" "endpoints" "events" "limitranges" "namespaces" "nodes" "persistentvolumeclaims" "persistentvolumes" "pods" "podtemplates" "replicationcontrollers" "resourcequotas" "secrets" "serviceaccounts" "services" }}
{{- $kept := list }}
{{- range $core }}
{{- if not (has . $excluded) }}
{{- $kept = append $kept . }}
{{- end }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "ownerscope.clusterName" . }}
  labels:
    {{- include "ownerscope.labels" . | nindent 4 }}
rules:
  {{- if eq (len $kept) (len $core) }}
  - apiGroups: ['*']
    resources: ['*']
    verbs: {{ toJson $verbs }}
  {{- else }}
  {{- /* RBAC cannot subtract, so all that is left is named. */}}
  {{- $groups := concat .Values.rbac.extraApiGroups (list "apiregistration.k8s.io") }}
  {{- range .Capabilities.APIVersions }}
  {{- $group := first (splitList "/" .) }}
  {{- if ne $group "v1" }}
  {{- $groups = append $groups $group }}
  {{- end }}
  {{- end }}
  - apiGroups: ['']
    resources: {{ toJson $kept }}
    verbs: {{ toJson $verbs }}
  - apiGroups: {{ $groups | uniq | sortAlpha | toJson }}
    resources: ['*']
    verbs: {{ toJson $verbs }}
  {{- end }}
  # Its UID names the cluster in stored records.
  - apiGroups: ['']
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  {{- if $signsIn }}
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  {{- end }}
  {{- if .Values.writes.enabled }}
  - apiGroups: ['']
    resources: [events]
    verbs: [create]
  {{- if $signsIn }}
  - apiGroups: ['']
    resources: [users]
    verbs: [impersonate]
    resourceNames: {{ toJson .Values.writes.users }}
  - apiGroups: ['']
    resources: [groups]
    verbs: [impersonate]
    resourceNames: {{ toJson .Values.writes.groups }}
  {{- else }}
  - apiGroups: ['']
    resources: [namespaces/finalize]
    verbs: [update]
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "ownerscope.clusterName" . }}
  labels:
    {{- include "ownerscope.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "ownerscope.clusterName" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "ownerscope.name" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
