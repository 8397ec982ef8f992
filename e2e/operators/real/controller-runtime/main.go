// A small operator that holds a finalizer on every Widget, and keeps it on one that is labelled busy.
package main

import (
	"context"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

var group = os.Getenv("GROUP")

func newWidget() *unstructured.Unstructured {
	widget := &unstructured.Unstructured{}
	widget.SetAPIVersion(group + "/v1")
	widget.SetKind("Widget")
	return widget
}

func reconciler(api client.Client) reconcile.Func {
	finalizer := group + "/cleanup"
	return func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		widget := newWidget()
		if err := api.Get(ctx, request.NamespacedName, widget); err != nil {
			return ctrl.Result{}, client.IgnoreNotFound(err)
		}
		changed := false
		if widget.GetDeletionTimestamp() == nil {
			changed = controllerutil.AddFinalizer(widget, finalizer)
		} else if widget.GetLabels()["busy"] == "" {
			changed = controllerutil.RemoveFinalizer(widget, finalizer)
		}
		if !changed {
			return ctrl.Result{}, nil
		}
		return ctrl.Result{}, api.Update(ctx, widget)
	}
}

func run() error {
	lease, deadline, retry := 6*time.Second, 4*time.Second, time.Second
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:                       metrics.Options{BindAddress: "0"},
		LeaderElection:                true,
		LeaderElectionID:              "4c28796a." + group,
		LeaderElectionNamespace:       os.Getenv("NAMESPACE"),
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &lease,
		RenewDeadline:                 &deadline,
		RetryPeriod:                   &retry,
	})
	if err != nil {
		return err
	}
	if err := ctrl.NewControllerManagedBy(manager).For(newWidget()).Complete(reconciler(manager.GetClient())); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}

func main() {
	ctrl.SetLogger(zap.New())
	if err := run(); err != nil {
		ctrl.Log.Error(err, "stopped")
		os.Exit(1)
	}
}
