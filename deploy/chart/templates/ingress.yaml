{{- if .Values.ingress.enabled }}
{{- $host := first (splitList ":" (urlParse .Values.publicUrl).host) }}
{{- /* ingress-nginx 1.13.0 and 1.13.1 write a configuration that nginx refuses if the first is set alone. */}}
{{- $annotations := deepCopy (.Values.ingress.annotations | default dict) }}
{{- with get $annotations "nginx.ingress.kubernetes.io/proxy-buffer-size" }}
{{- $annotations = merge $annotations (dict "nginx.ingress.kubernetes.io/proxy-busy-buffers-size" .) }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
  annotations:
    {{- toYaml $annotations | nindent 4 }}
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
