apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
