package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"askproxy/proxy"
)

const readyTimeout = 2 * time.Second

// metrics has no label that a client chooses, so the number of series is fixed and none holds a name.
type metrics struct {
	registry   *prometheus.Registry
	questions  *prometheus.CounterVec
	duration   prometheus.Histogram
	confidence prometheus.Histogram
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	factory.NewGauge(prometheus.GaugeOpts{
		Name: "askproxy_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	m := &metrics{
		registry: registry,
		questions: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "askproxy_questions_total", Help: "Questions, by how they ended.",
		}, []string{"outcome"}),
		duration: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "askproxy_question_duration_seconds", Help: "Time to translate and answer a question.",
			Buckets: append(prometheus.DefBuckets, 30, 60),
		}),
		confidence: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "askproxy_question_confidence", Help: "Confidence of the SQL chosen for a question.",
			Buckets: []float64{.1, .2, .3, .4, .5, .6, .7, .8, .9, .95},
		}),
	}
	// A series that starts at its first event hides that event from rate().
	for _, outcome := range []proxy.Outcome{
		proxy.Answered, proxy.Explained, proxy.Prepared, proxy.Declined, proxy.Interrupted, proxy.TimedOut, proxy.Failed,
	} {
		m.questions.WithLabelValues(string(outcome))
	}
	return m
}

func (m *metrics) observe(question proxy.Question) {
	m.questions.WithLabelValues(string(question.Outcome)).Inc()
	m.duration.Observe(question.Elapsed.Seconds())
	if question.SQL != "" {
		m.confidence.Observe(question.Confidence)
	}
}

// handler serves the metrics and the two checks of one server.
func (m *metrics) handler(server *proxy.Server) http.Handler {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: "askproxy_connections", Help: "Connected clients."},
		func() float64 { return float64(server.Connections()) })

	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		if err := server.Ready(ctx); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return mux
}
