package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.Claim;
import io.github.sessiontimer.internal.store.HintListener;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Decides which feeds to poll and when, and takes in what they answer. */
final class Poller implements HintListener {

    private static final Log log = LogFactory.getLog(Engine.class);

    private static final long OUTAGE_PAUSE = TimeUnit.MILLISECONDS.toNanos(200);

    /** A poll that brings this many and leaves more behind has found a backlog. */
    private static final int BACKLOG_CLAIMS = 100;

    private final EngineContext context;
    private final List<TimerQueue> queues;
    private final Map<String, TimerQueue> queuesByTimer = new HashMap<>();
    private final List<TimerShard> feeds;
    private final Workers workers;
    private final long pollInterval;
    private final int batchSize;

    /** A counter alone could recur in another process, or in this one's successor. */
    private final String tokenPrefix = Long.toUnsignedString(new SecureRandom().nextLong(), 36) + "X";

    private long polls;

    Poller(EngineContext context, List<TimerQueue> queues, Workers workers) {
        this.context = context;
        this.queues = queues;
        this.feeds = queues.stream().flatMap(queue -> queue.feeds.stream()).toList();
        this.workers = workers;
        this.pollInterval = context.settings().pollInterval().toNanos();
        this.batchSize = Math.min(context.settings().batchSize(), Poll.MAX_BATCH);
        queues.forEach(queue -> queuesByTimer.put(queue.timer.name(), queue));
    }

    /** Sends the polls that are called for. Called by one thread; returns how many nanoseconds it may sleep. */
    long step(long now) {
        List<Exchange> exchanges = new ArrayList<>();
        long sleep = context.locked(() -> {
            // A poll dated from before the wait for the lock would look slow, and lose its room to a lower priority.
            plan(context.now(), exchanges);
            return untilNextPoll(now);
        });
        exchanges.forEach(this::send);
        return sleep;
    }

    private record Exchange(TimerShard feed, Poll poll, List<Delivery> settling) {}

    private void plan(long now, List<Exchange> exchanges) {
        List<TimerShard> ready = new ArrayList<>();
        for (TimerShard feed : feeds) {
            if (feed.inFlight == null && (mustPoll(feed, now) || (feed.failure == null && feed.untilDue(now) <= 0))) {
                ready.add(feed);
            }
        }
        if (ready.isEmpty()) {
            return;
        }
        // Room goes first to what is known to be due, then by priority, then in turn.
        ready.sort(Comparator.comparing((TimerShard feed) -> feed.untilDue(now) > 0)
                .thenComparingInt(feed -> ~feed.queue.timer.priority())
                .thenComparingLong(feed -> feed.servedAt));
        int waitingPriority = highestPriorityPolledWithoutRoom(now);
        ClaimBudget capacity = new ClaimBudget(queues, workers, batchSize, now);
        for (TimerShard feed : ready) {
            boolean sweepsOnly = feed.queue.stages.isEmpty();
            boolean outranked = feed.queue.timer.priority() < waitingPriority;
            int room = sweepsOnly || outranked || feed.failure != null ? 0 : capacity.reserve(feed.queue);
            if (room > 0 || sweepsOnly || mustPoll(feed, now)) {
                exchanges.add(open(feed, room, now));
            }
        }
    }

    /** Such a poll may leave timeouts behind, which have the first claim on a worker that becomes free meanwhile. */
    private int highestPriorityPolledWithoutRoom(long now) {
        int highest = Integer.MIN_VALUE;
        for (TimerShard feed : feeds) {
            boolean healthy = feed.failure == null && now - feed.sentAt < OUTAGE_PAUSE;
            if (feed.inFlight != null && feed.inFlight.room() == 0 && healthy && !feed.queue.stages.isEmpty()) {
                highest = Math.max(highest, feed.queue.timer.priority());
            }
        }
        return highest;
    }

    private static boolean mustPoll(TimerShard feed, long now) {
        return now - feed.routineAt >= 0 || (feed.failure == null && !feed.unsettled.isEmpty());
    }

    private Exchange open(TimerShard feed, int room, long now) {
        TimerDefinition timer = feed.queue.timer;
        List<Delivery> settling = new ArrayList<>();
        List<Settlement> settlements = new ArrayList<>();
        for (int weight = 0; !feed.unsettled.isEmpty(); ) {
            Delivery next = feed.unsettled.getFirst();
            Settlement settlement = Objects.requireNonNull(next.ending).settlement();
            weight += Poll.weight(timer, next.claim(), settlement);
            if (weight > Poll.MAX_BATCH) {
                break;
            }
            settling.add(feed.unsettled.removeFirst());
            settlements.add(settlement);
        }
        // Claims may not outrun their acknowledgements.
        int claims = feed.unsettled.size() > Poll.MAX_BATCH ? 0 : room;
        String token = tokenPrefix + Long.toString(++polls, 36);
        Poll poll = new Poll(
                timer,
                feed.shard,
                feed.queue.stages,
                settlements,
                claims,
                token,
                context.settings().lease());
        feed.inFlight = poll;
        feed.sentAt = now;
        feed.servedAt = room > 0 ? polls : feed.servedAt;
        feed.forgetExpectation();
        return new Exchange(feed, poll, settling);
    }

    private long untilNextPoll(long now) {
        long sleep = pollInterval;
        for (TimerShard feed : feeds) {
            if (feed.inFlight == null) {
                long untilDue = feed.failure == null ? feed.untilDue(now) : Long.MAX_VALUE;
                // What is due and was not polled waits for room, which mostly comes with a ring of the alarm.
                sleep = Math.min(sleep, Math.min(feed.routineAt - now, untilDue > 0 ? untilDue : LeaseKeeper.ROUND));
            }
        }
        return sleep;
    }

    private void send(Exchange exchange) {
        CompletableFuture<Poll.Reply> answer;
        try {
            answer = context.store().poll(exchange.poll());
        } catch (RuntimeException | Error e) {
            answer = CompletableFuture.failedFuture(e);
        }
        var unused = answer.whenComplete((reply, failure) -> {
            try {
                if (failure == null) {
                    answered(exchange, reply);
                } else {
                    failed(exchange, failure instanceof CompletionException ? failure.getCause() : failure);
                }
            } finally {
                context.alarm().ring();
            }
        });
    }

    private void answered(Exchange exchange, Poll.Reply reply) {
        TimerShard feed = exchange.feed();
        TimerDefinition timer = feed.queue.timer;
        long now = context.now();
        context.locked(() -> {
            feed.inFlight = null;
            feed.failure = null;
            feed.answeredAt = now;
            TimerShard relief = feed.queue.relief;
            feed.routineAt = feed.sentAt + (feed == relief ? TimerShard.NEVER : pollInterval);
            if (reply.nextIn() != Poll.NEVER) {
                // Counted from the request, the next poll reaches the store as the deadline comes.
                feed.queue.shards.get(feed.shard).expectAt(feed.sentAt + TimeUnit.MICROSECONDS.toNanos(reply.nextIn()));
            }
            if (relief != null && reply.nextIn() == 0 && reply.claims().size() >= BACKLOG_CLAIMS) {
                relief.expectAt(now);
            }
            exchange.settling().forEach(delivery -> settled(delivery, reply.lost(), now));
            for (Claim claim : reply.claims()) {
                Delivery delivery = new Delivery(context, feed, claim, now, reply.now());
                if (claim.fresh() && timer.overdue().lapses(delivery.lateness(now))) {
                    delivery.end(DeliveryResult.overdue(delivery));
                } else {
                    workers.offer(delivery);
                }
            }
            workers.wakeOne(now);
        });
        for (Poll.Burial burial : reply.buried()) {
            log.error("A timeout becomes a dead letter: " + Delivery.describe(timer, burial.sessionId()) + ". "
                    + burial.error());
            context.observer().ended(timer.name(), burial.stage(), Outcome.DEAD);
        }
    }

    private void settled(Delivery delivery, Set<Lease> lost, long now) {
        Outcome outcome = !lost.isEmpty() && lost.contains(delivery.claim().lease())
                ? delivery.lose(now)
                : Objects.requireNonNull(delivery.ending).outcome();
        workers.settled(delivery);
        if (outcome != null) {
            context.observer().ended(delivery.timer().name(), delivery.claim().stage(), outcome);
        }
    }

    /** The settlements go again with the next poll: their tokens make a repeat harmless. */
    private void failed(Exchange exchange, @Nullable Throwable failure) {
        TimerShard feed = exchange.feed();
        boolean outage = failure instanceof TimerStoreUnavailableException;
        String error = String.valueOf(failure);
        boolean news = context.locked(() -> {
            boolean known = feed.queue.feeds.stream().anyMatch(sibling -> error.equals(sibling.failure));
            feed.inFlight = null;
            feed.failure = error;
            feed.routineAt = context.now() + (outage ? Math.min(OUTAGE_PAUSE, pollInterval) : pollInterval);
            for (int i = exchange.settling().size() - 1; i >= 0; i--) {
                feed.unsettled.addFirst(exchange.settling().get(i));
            }
            return !known;
        });
        context.observer().storeFailed(feed.queue.timer.name());
        // The store itself logs an outage, once for all timers.
        if (news && !outage) {
            log.error("Cannot poll timer '" + feed.queue.timer.name() + "'. Other timers go on.", failure);
        }
    }

    @Override
    public void dueIn(String timer, int shard, long micros) {
        TimerQueue queue = queuesByTimer.get(timer);
        if (queue != null && !queue.stages.isEmpty() && shard < queue.shards.size()) {
            long time = context.now() + TimeUnit.MICROSECONDS.toNanos(micros);
            TimerShard feed = queue.shards.get(shard);
            if (context.locked(() -> feed.expectAt(time) && time - feed.routineAt < 0)) {
                context.alarm().ring();
            }
        }
    }

    @Override
    public void missedHints() {
        context.locked(() -> queues.forEach(queue -> queue.shards.forEach(feed -> feed.expectAt(context.now()))));
        context.alarm().ring();
    }

    long silenceOf(String timer) {
        List<TimerShard> ofTimer = Objects.requireNonNull(queuesByTimer.get(timer), timer).shards;
        return context.locked(() -> ofTimer.stream()
                .mapToLong(feed -> context.now() - feed.answeredAt)
                .max()
                .orElse(0));
    }

    /** Returns whether the store has been told all that it needs to know. Called with the lock held. */
    boolean isSettled() {
        return feeds.stream()
                .allMatch(feed -> feed.unsettled.isEmpty()
                        && (feed.inFlight == null
                                || (feed.inFlight.room() == 0
                                        && feed.inFlight.settlements().isEmpty())));
    }

    /** Returns whether nothing is due, held or under way. Called with the lock held. */
    boolean isIdle() {
        long now = context.now();
        return workers.running().isEmpty()
                && queues.stream().allMatch(queue -> queue.waiting.isEmpty() && queue.suspects.isEmpty())
                && feeds.stream()
                        .allMatch(feed -> feed.inFlight == null
                                && feed.unsettled.isEmpty()
                                && (feed.untilDue(now) > 0 || workers.size() == 0));
    }

    /** Called with the lock held. */
    Optional<Duration> untilDue() {
        long now = context.now();
        return feeds.stream()
                .map(feed -> feed.untilDue(now))
                .filter(nanos -> nanos > 0 && nanos != Long.MAX_VALUE)
                .min(Comparator.naturalOrder())
                .map(Duration::ofNanos);
    }
}
