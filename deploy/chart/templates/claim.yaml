{{- if and .Values.persistence.enabled (not .Values.database.existingSecret) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
  annotations:
    # It holds the audit log, which must outlive the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
