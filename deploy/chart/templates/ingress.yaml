{{- if .Values.ingress.enabled }}
{{- $host := first (splitList ":" (urlParse .Values.publicUrl).host) }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
  annotations:
    {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "ownerscope.name" . }}
                port:
                  name: http
{{- end }}
