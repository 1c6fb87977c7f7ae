package io.github.sessiontimer.internal.tracing;

import io.github.sessiontimer.internal.engine.host.Continuation;
import io.github.sessiontimer.internal.engine.host.Continuation.Step;
import io.micrometer.observation.Observation;
import io.micrometer.tracing.BaggageInScope;
import io.micrometer.tracing.Link;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import io.micrometer.tracing.propagation.Propagator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/**
 * Propagates with the host's tracer and propagator. A delivery may come days after its start, so its span begins a
 * trace of its own and links to the start's, instead of being its child.
 */
public final class MicrometerTraces implements Traces {

    private static final Log log = LogFactory.getLog(MicrometerTraces.class);

    private final Tracer tracer;
    private final Propagator propagator;
    private final Set<String> timersWarnedOfSize = ConcurrentHashMap.newKeySet();

    private MicrometerTraces(Tracer tracer, Propagator propagator) {
        this.tracer = tracer;
        this.propagator = propagator;
    }

    /** Returns {@link Traces#NONE} if the host has no tracer. */
    public static Traces of(BeanFactory beans) {
        Tracer tracer = beans.getBeanProvider(Tracer.class).getIfUnique();
        Propagator propagator = beans.getBeanProvider(Propagator.class).getIfUnique();
        return tracer == null || tracer == Tracer.NOOP || propagator == null
                ? NONE
                : new MicrometerTraces(tracer, propagator);
    }

    @Override
    public @Nullable String capture(String timer) {
        TraceContext context = tracer.currentTraceContext().context();
        if (context == null) {
            return null;
        }
        Map<String, String> headers = new LinkedHashMap<>();
        propagator.inject(context, headers, (carrier, name, value) -> headers.put(name, value));
        StoredTrace trace = new StoredTrace(
                        context.traceId(), context.spanId(), Boolean.TRUE.equals(context.sampled()), headers)
                .withinLimit();
        if (trace.headers().size() < headers.size() && timersWarnedOfSize.add(timer)) {
            log.warn("A start of the timer '" + timer + "' had more than " + StoredTrace.MAX_BYTES + " bytes of trace"
                    + " context and baggage, so its handler will lack baggage. Put large values into the payload."
                    + " This is logged once for each timer.");
        }
        return trace.encode();
    }

    @Override
    public Step link(Observation delivery, String trace, Step handler) {
        StoredTrace start = StoredTrace.decode(trace).orElse(null);
        if (start == null) {
            return handler;
        }
        Map<String, String> baggage = baggageOf(start);
        Span span = replaceSpan(delivery, start);
        keepOn(span, baggage);
        return handler.wrapped(step -> () -> runWith(span, baggage, step));
    }

    /** A scope ends with its step, while the listener's work may go on. The span is this delivery's alone. */
    @SuppressWarnings("deprecation") // Its successor only sets baggage for a scope.
    private void keepOn(Span span, Map<String, String> baggage) {
        baggage.forEach((name, value) -> tracer.createBaggage(name).set(span.context(), value));
    }

    /** A propagator hands over what it has read only as the parent of a span, so this makes one and reports none. */
    private Map<String, String> baggageOf(StoredTrace start) {
        Span child = propagator
                .extract(start.headers(), (carrier, name) -> start.headers().get(name))
                .start();
        try {
            return tracer.getAllBaggage(child.context());
        } finally {
            child.abandon();
        }
    }

    /**
     * A span takes links only before it starts, and an observation has no way to pass one. So the observation gets a
     * linked span in place of its own, and names, tags and ends that. If the host has switched the observation off,
     * the span only holds the baggage, and is never reported.
     */
    private Span replaceSpan(Observation delivery, StoredTrace start) {
        TraceContext started = tracer.traceContextBuilder()
                .traceId(start.traceId())
                .spanId(start.spanId())
                .sampled(start.sampled())
                .build();
        Span linked =
                tracer.spanBuilder().setNoParent().addLink(new Link(started)).start();
        TracingContext tracing = delivery.getContext().get(TracingContext.class);
        Span unreported = linked;
        if (tracing != null && tracing.getSpan() != null) {
            unreported = tracing.getSpan();
            tracing.setSpan(linked);
        }
        unreported.abandon();
        return linked;
    }

    private @Nullable Continuation runWith(Span span, Map<String, String> baggage, Step step) throws Exception {
        Deque<BaggageInScope> scopes = new ArrayDeque<>();
        try (Tracer.SpanInScope unused = tracer.withSpan(span)) {
            try {
                baggage.forEach((name, value) -> scopes.push(tracer.createBaggageInScope(name, value)));
                return step.run();
            } finally {
                scopes.forEach(BaggageInScope::close);
            }
        }
    }
}
