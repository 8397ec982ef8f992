import type { Requester } from '@/lib/model/history/deletion';

const KUBERNETES_CLIENT = /^(kube-controller-manager|kube-scheduler|kube-apiserver|kubelet)\b/;
const PROGRAM_USER = /^system:(serviceaccount:|node:|kube-)/;
/** Behind one of these is a person or a pipeline, whatever the account. */
const TOOL = /^(kubectl|oc|helm|k9s|ownerscope|terraform)\b/i;
/** They delete only as other deletions tell them to, which the cascade shows. */
const FOLLOWER = /[:/](generic-garbage-collector|namespace-controller)$/;

/** Somebody chose to delete it, as opposed to a controller at its ordinary work. */
export function isDeliberate({ user, client = '', isEviction }: Requester): boolean {
  return !isEviction && !KUBERNETES_CLIENT.test(client) && (TOOL.test(client) || !PROGRAM_USER.test(user));
}

export function isFollower({ user, client = '' }: Requester): boolean {
  return FOLLOWER.test(user) || FOLLOWER.test(client);
}
