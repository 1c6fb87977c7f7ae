package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Settlements that settle.lua is told of as one: equal acknowledgements under one token, or any other on its own. */
record SettlementGroup(Settlement first, List<Lease> leases) {

    /** One poll's token may hold a run, and other leases beside it. */
    private record Kind(String token, boolean inRun, boolean fired) {}

    static List<SettlementGroup> of(List<Settlement> settlements) {
        List<SettlementGroup> groups = new ArrayList<>();
        Map<Kind, SettlementGroup> acknowledgements = new HashMap<>();
        for (Settlement settlement : settlements) {
            Lease lease = settlement.lease();
            if (settlement instanceof Settlement.Finish finish) {
                Kind kind = new Kind(lease.token(), lease.position() != Lease.ALONE, finish.fired());
                acknowledgements
                        .computeIfAbsent(kind, unused -> new SettlementGroup(finish, new ArrayList<>()))
                        .leases
                        .add(lease);
            } else {
                groups.add(new SettlementGroup(settlement, List.of(lease)));
            }
        }
        for (SettlementGroup group : acknowledgements.values()) {
            group.leases.sort(Comparator.comparingInt(Lease::position));
            groups.add(group);
        }
        return groups;
    }

    byte[] sessionIds() {
        return PackedIds.pack(leases.stream().map(Lease::sessionId).toList());
    }

    void describe(RequestJson json) {
        json.object().put("token", first.lease().token());
        if (first instanceof Settlement.Finish finish) {
            json.put("op", "finish").flag("fired", finish.fired());
            if (leases.get(0).position() != Lease.ALONE) {
                describeStretches(json);
            }
        } else if (first instanceof Settlement.Advance advance) {
            json.put("op", "advance").put("stage", advance.stage()).put("delay", advance.delay());
        } else if (first instanceof Settlement.Defer defer) {
            json.put("op", "defer").put("delay", defer.delay()).flag("withinLifetime", defer.withinLifetime());
        } else if (first instanceof Settlement.Retry retry) {
            json.put("op", "retry").put("delay", retry.delay());
        } else if (first instanceof Settlement.Bury bury) {
            json.put("op", "bury").put("error", bury.error());
        } else if (first instanceof Settlement.Release release) {
            json.put("op", "release").flag("fresh", release.fresh());
        }
        json.endObject();
    }

    /** A stretch is leases that were neighbours in their run, with none left out between them. */
    private void describeStretches(RequestJson json) {
        json.array("stretches");
        int from = 0;
        for (int to = 1; to <= leases.size(); to++) {
            if (to == leases.size()
                    || leases.get(to).position() != leases.get(to - 1).position() + 1) {
                json.object()
                        .put("first", leases.get(from).sessionId())
                        .put("last", leases.get(to - 1).sessionId())
                        .put("size", to - from)
                        .endObject();
                from = to;
            }
        }
        json.endArray();
    }
}
