apiVersion: v1
kind: Service
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "ownerscope.selector" . | nindent 4 }}
  ports:
    - name: http
      port: 80
      targetPort: http
