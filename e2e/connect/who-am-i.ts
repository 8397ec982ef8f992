// `kubectl auth whoami -o json` through Ownerscope's client. It is a process of its own, because the environment counts.
import { KubeClient } from '@/lib/kube/connect/client';
import { loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { messageOf } from '@/lib/model/errors/problem';

try {
  const kubeconfig = loadKubeconfig()!;
  const client = new KubeClient(kubeconfig, kubeconfig.currentContext!);
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  const { status, body } = await client.request({ method: 'POST', path, body: {} });
  client.close();
  if (status !== 201) throw new Error(`HTTP ${status}`);
  console.log(JSON.stringify(body));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
