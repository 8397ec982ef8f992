{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "ownerscope.metadata" . | nindent 2 }}
    {{- with .Values.alerts.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: ownerscope
      # Every replica reports the same cluster, hence `max` and not `sum`.
      rules:
        - alert: OwnerscopeDeletionStuck
          expr: max by (cluster) (ownerscope_oldest_stuck_deletion_seconds) > {{ int .Values.alerts.stuckSeconds }}
          for: 5m
          labels: { severity: warning }
          annotations:
            summary: {{ "A deletion has been stuck for {{ $value | humanizeDuration }}." | quote }}
        - alert: OwnerscopeCollectorStalled
          expr: max by (cluster) (ownerscope_findings{type="collector-stalled"}) > 0
          for: 5m
          labels: { severity: critical }
          annotations:
            summary: The garbage collector has stopped collecting.
        - alert: OwnerscopeNoticesFailing
          expr: sum by (cluster) (increase(ownerscope_notice_posts_total{outcome!="posted"}[15m])) > 0
          for: 20m
          labels: { severity: warning }
          annotations:
            summary: The webhook does not take Ownerscope's notices.
        - alert: OwnerscopeCannotSee
          expr: max by (cluster) (ownerscope_kinds{state="stale"}) > 0 or max by (cluster) (ownerscope_cluster_connected) == 0
          for: 15m
          labels: { severity: warning }
          annotations:
            summary: Ownerscope cannot watch part of the cluster, so its findings may be out of date.
{{- end }}
