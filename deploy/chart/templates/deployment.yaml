{{- include "ownerscope.validate" . }}
{{- $auth := .Values.auth }}
{{- $onVolume := and .Values.persistence.enabled (not .Values.database.existingSecret) }}
{{- $installed := lookup "apps/v1" "Deployment" .Release.Namespace (include "ownerscope.name" .) }}
{{- $surges := dig "spec" "strategy" "rollingUpdate" "maxSurge" 0 $installed }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if not $onVolume }}
    # The defaults, spelled out so that Helm owns them and can take them away for Recreate.
    type: RollingUpdate
    rollingUpdate: { maxSurge: 25%, maxUnavailable: 25% }
    {{- else if $surges }}
    # A server-side apply cannot remove defaults that it does not own, so it takes them over first. No old Pod has the volume.
    type: RollingUpdate
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
    {{- else }}
    # Only this waits for the old Pod to give up the volume.
    type: Recreate
    {{- end }}
  selector:
    matchLabels:
      {{- include "ownerscope.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "ownerscope.labels" . | nindent 8 }}
      annotations:
        checksum/config: {{ toJson .Values.config | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "ownerscope.name" . }}
      # Service links would set OWNERSCOPE_ variables of their own.
      enableServiceLinks: false
      securityContext: {{ toJson .Values.podSecurityContext }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      containers:
        - name: ownerscope
          image: {{ printf "%s:%v" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --host={{ ternary "127.0.0.1" "0.0.0.0" (eq $auth.mode "none") }}
            - --data-dir=/data
            - --auth={{ $auth.mode }}
            - {{ printf "--stuck-after=%v" .Values.stuckAfter | quote }}
            {{- with (.Values.history).keep }}
            - {{ printf "--history=%v" . | quote }}
            {{- end }}
            {{- with (.Values.history).limit }}
            - --history-limit={{ int64 . }}
            {{- end }}
            {{- with (.Values.audit).logFile }}
            - {{ printf "--audit-log=/audit/%s" (base .) | quote }}
            {{- end }}
            {{- if not .Values.writes.enabled }}
            - --read-only
            {{- end }}
            {{- if .Values.config }}
            - --config=/etc/ownerscope/config.yaml
            {{- end }}
            {{- $single := dict "public-url" .Values.publicUrl "cluster-name" .Values.clusterName "user-prefix" $auth.userPrefix "group-prefix" $auth.groupPrefix }}
            {{- $repeated := dict "exclude-kind" .Values.excludeKinds "admin-group" $auth.adminGroups }}
            {{- if eq $auth.mode "proxy" }}
            {{- $_ := set $repeated "trusted-proxy" $auth.trustedProxies }}
            {{- else if eq $auth.mode "oidc" }}
            {{- $_ := set $single "oidc-issuer" (required "auth.oidc.issuer is needed." $auth.oidc.issuer) }}
            {{- $_ = set $single "oidc-client-id" (required "auth.oidc.clientId is needed." $auth.oidc.clientId) }}
            {{- $_ = set $single "oidc-scopes" $auth.oidc.scopes }}
            {{- $_ = set $single "oidc-username-claim" $auth.oidc.usernameClaim }}
            {{- $_ = set $single "oidc-groups-claim" $auth.oidc.groupsClaim }}
            {{- end }}
            {{- range $flag, $value := $single }}
            {{- if $value }}
            - {{ printf "--%s=%v" $flag $value | quote }}
            {{- end }}
            {{- end }}
            {{- range $flag, $values := $repeated }}
            {{- range $values }}
            - {{ printf "--%s=%v" $flag . | quote }}
            {{- end }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- if eq $auth.mode "oidc" }}
            {{- $secret := required "auth.oidc.existingSecret is needed." $auth.oidc.existingSecret | quote }}
            - name: OWNERSCOPE_SESSION_SECRET
              valueFrom:
                secretKeyRef: { name: {{ $secret }}, key: session-secret }
            - name: OWNERSCOPE_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: {{ $secret }}, key: client-secret, optional: true }
            {{- end }}
            {{- with (.Values.audit).existingSecret }}
            - name: OWNERSCOPE_AUDIT_TOKEN
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: token }
            {{- end }}
            {{- with .Values.database.existingSecret }}
            - name: OWNERSCOPE_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: url }
            {{- end }}
            {{- with (.Values.notices).existingSecret }}
            - name: OWNERSCOPE_NOTIFY_URL
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: url }
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: 3000
          readinessProbe:
            {{- include "ownerscope.probe" (dict "mode" $auth.mode "path" "/readyz") | nindent 12 }}
          livenessProbe:
            {{- include "ownerscope.probe" (dict "mode" $auth.mode "path" "/healthz") | nindent 12 }}
            periodSeconds: 20
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            {{- if .Values.config }}
            - { name: config, mountPath: /etc/ownerscope, readOnly: true }
            {{- end }}
            {{- if (.Values.audit).logFile }}
            - { name: audit, mountPath: /audit, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        {{- with .Values.extraContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      volumes:
        - name: data
          {{- if $onVolume }}
          persistentVolumeClaim:
            claimName: {{ include "ownerscope.name" . }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- if .Values.config }}
        - name: config
          configMap:
            name: {{ include "ownerscope.name" . }}
        {{- end }}
        {{- with (.Values.audit).logFile }}
        # Its folder, since a mount of the file would stay with the old one after rotation.
        - name: audit
          hostPath: { path: {{ dir . | quote }}, type: Directory }
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
