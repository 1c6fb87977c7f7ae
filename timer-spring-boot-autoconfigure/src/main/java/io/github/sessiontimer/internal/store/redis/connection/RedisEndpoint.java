package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the host reaches Redis. The store opens connections of its own from this, and shares none of the host's.
 *
 * @param uris the one server, which may be named through its sentinels, or the seed nodes of a cluster
 * @param options the host's, for TLS, the protocol version and the like
 * @param hostResources the host's, only for how it maps addresses and customizes channels
 */
public record RedisEndpoint(
        List<RedisURI> uris,
        boolean cluster,
        ClientOptions options,
        @Nullable ClientResources hostResources) {

    public static RedisEndpoint of(RedisURI uri) {
        return new RedisEndpoint(List.of(uri), false, ClientOptions.create(), null);
    }
}
