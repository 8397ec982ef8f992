{{- if .Values.rbac.create }}
{{- $signsIn := ne .Values.auth.mode "none" }}
{{- /* No `get`: on every resource it would include pods/exec and nodes/proxy. */}}
{{- $verbs := list "list" "watch" }}
{{- if and .Values.writes.enabled (not $signsIn) }}
{{- $verbs = concat $verbs (list "get" "patch" "delete") }}
{{- end }}
{{- /* The server takes what kubectl does: a kind, a plural or a short name, and several with commas. */}}
{{- $excluded := list }}
{{- range splitList "," (join "," .Values.excludeKinds) }}
{{- $name := trim . | lower | trimSuffix "." }}
{{- $excluded = concat $excluded (list $name (printf "%ss" $name)) }}
{{- end }}
{{- $core := dict "configmaps" "cm" "endpoints" "ep" "events" "ev" "limitranges" "limits" "namespaces" "ns" "nodes" "no" "persistentvolumeclaims" "pvc" "persistentvolumes" "pv" "pods" "po" "podtemplates" "podtemplates" "replicationcontrollers" "rc" "resourcequotas" "quota" "secrets" "secrets" "serviceaccounts" "sa" "services" "svc" }}
{{- $kept := list }}
{{- range $plural, $short := $core }}
{{- if not (or (has $plural $excluded) (has $short $excluded)) }}
{{- $kept = append $kept $plural }}
{{- end }}
{{- end }}
{{- $takesTokens := eq .Values.auth.mode "oidc" }}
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
  {{- if $takesTokens }}
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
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
  {{- if $takesTokens }}
  # A token's UID and extras, which go with its name. RBAC has no wildcard for `userextras` alone.
  - apiGroups: [authentication.k8s.io]
    resources: ['*']
    verbs: [impersonate]
  {{- if not .Values.writes.users }}
  - apiGroups: ['']
    resources: [serviceaccounts]
    verbs: [impersonate]
  {{- end }}
  {{- end }}
  {{- else }}
  - apiGroups: ['']
    resources: [namespaces/finalize]
    verbs: [update]
  # What OwnerReferencesPermissionEnforcement, as on OpenShift, asks of whoever sets blockOwnerDeletion.
  - apiGroups: ['*']
    resources: ['*/finalizers']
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
