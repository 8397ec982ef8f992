# The least that lets Ownerscope say who deleted what. If you have a policy, put the first two rules at the top of it.
apiVersion: audit.k8s.io/v1
kind: Policy
rules:
  # The body of a deletion is only its options. They show the propagation policy, and a dry run.
  - level: Request
    verbs: [delete, deletecollection]
    omitStages: [RequestReceived]
  - level: Request
    verbs: [create]
    resources: [{ group: '', resources: [pods/eviction] }]
    omitStages: [RequestReceived]
  - level: None
