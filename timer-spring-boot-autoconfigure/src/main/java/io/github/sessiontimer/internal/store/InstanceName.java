package io.github.sessiontimer.internal.store;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.ThreadLocalRandom;

/** Names this instance in the history. */
public final class InstanceName {

    /** A note of the history has 255 bytes for the whole name. */
    private static final int MAX_HOST_LENGTH = 200;

    private InstanceName() {}

    /** Returns a new name for this instance, without spaces. Looking up the host's name can be slow. */
    public static String create() {
        String random = Integer.toHexString(ThreadLocalRandom.current().nextInt(0x1000, 0x10000));
        String host = hostName().replaceAll("\\P{Graph}", "_");
        return host.substring(0, Math.min(host.length(), MAX_HOST_LENGTH)) + ":"
                + ProcessHandle.current().pid() + ":" + random;
    }

    private static String hostName() {
        try {
            String given = System.getenv("HOSTNAME");
            return given != null ? given : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
