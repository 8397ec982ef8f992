apiVersion: v2
name: ownerscope
description: A live graph of Kubernetes owners and finalizers that explains stuck deletions and fixes them safely
type: application
version: 0.1.0
appVersion: 0.1.0
