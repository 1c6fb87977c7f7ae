package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the host application reaches Redis. The store opens connections of its own from this, and shares none of the
 * host's.
 *
 * @param uris the one server, which may be named through its sentinels, or the seed nodes of a cluster
 * @param mayBeReplica the one server may be a replica, which then has to be asked for its primary
 * @param options the host's client options, for TLS, the protocol version and the like
 * @param hostResources the host's client resources, used only to resolve addresses and to customize channels
 */
public record RedisEndpoint(
        List<RedisURI> uris,
        boolean cluster,
        boolean mayBeReplica,
        ClientOptions options,
        @Nullable ClientResources hostResources) {

    public static RedisEndpoint of(RedisURI uri) {
        return new RedisEndpoint(List.of(uri), false, false, ClientOptions.create(), null);
    }
}
