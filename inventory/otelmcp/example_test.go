package otelmcp_test

import (
	"context"
	"log"

	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/trace"

	"github.com/invgen/invgen/inventory/internal/testcatalog/generated"
	"github.com/invgen/invgen/inventory/otelmcp"
)

func ExampleNew() {
	exporter, err := stdouttrace.New()
	if err != nil {
		log.Fatal(err)
	}
	tracers := trace.NewTracerProvider(trace.WithBatcher(exporter))

	inv, err := generated.NewBuilder().WithObserver(otelmcp.New(otelmcp.Options{TracerProvider: tracers})).Build()
	if err != nil {
		log.Fatal(err)
	}
	_ = inv // serve it on any transport, and then send the last spans:
	if err := tracers.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
}
