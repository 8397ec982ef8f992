{{- define "ownerscope.name" -}}
{{- ternary .Release.Name (printf "%s-ownerscope" .Release.Name) (contains "ownerscope" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{/* Cluster-scoped objects of two releases must not collide. */}}
{{- define "ownerscope.clusterName" -}}
{{ include "ownerscope.name" . }}-{{ .Release.Namespace }}
{{- end }}

{{- define "ownerscope.selector" -}}
app.kubernetes.io/name: ownerscope
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "ownerscope.labels" -}}
{{ include "ownerscope.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "ownerscope.metadata" -}}
name: {{ include "ownerscope.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "ownerscope.labels" . | nindent 2 }}
{{- end }}

{{/* Without sign-in the server is on loopback, which the kubelet reaches only from inside. */}}
{{- define "ownerscope.probe" -}}
{{- if eq .mode "none" -}}
exec:
  command:
    - node
    - -e
    - "fetch('http://127.0.0.1:3000{{ .path }}').then(({ ok }) => process.exit(ok ? 0 : 1))"
{{- else -}}
httpGet:
  path: {{ .path }}
  port: http
{{- end }}
timeoutSeconds: 5
{{- end }}

{{- define "ownerscope.validate" -}}
{{- $mode := .Values.auth.mode }}
{{- if not (has $mode (list "none" "oidc" "proxy")) }}
{{- fail "auth.mode must be none, oidc or proxy." }}
{{- end }}
{{- if and (eq $mode "none") (or .Values.ingress.enabled .Values.serviceMonitor.enabled (.Values.audit).existingSecret) }}
{{- fail "With auth.mode none the server is on loopback. Set auth.mode to use an Ingress, a ServiceMonitor or the audit webhook." }}
{{- end }}
{{- if and (ne $mode "none") (not .Values.publicUrl) }}
{{- fail "Sign-in needs publicUrl." }}
{{- end }}
{{- if and (eq $mode "proxy") (not .Values.auth.trustedProxies) }}
{{- fail "auth.mode proxy needs auth.trustedProxies." }}
{{- end }}
{{- if and (gt (int .Values.replicas) 1) (not .Values.database.existingSecret) }}
{{- fail "More than one replica needs PostgreSQL: set database.existingSecret." }}
{{- end }}
{{- end }}
