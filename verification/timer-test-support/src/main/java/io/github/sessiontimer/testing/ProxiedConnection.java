package io.github.sessiontimer.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One client's way through a {@link FaultProxy}, with a thread for each direction. */
final class ProxiedConnection {

    interface SocketWork {
        void run() throws IOException;
    }

    private static final int BUFFER_BYTES = 64 * 1024;

    private final FaultProxy proxy;
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean silent;
    private volatile boolean subscribed;
    private volatile @Nullable Trap awaitingReply;

    ProxiedConnection(FaultProxy proxy, Socket client) {
        this.proxy = proxy;
        this.client = client;
    }

    static void run(String threadName, SocketWork work) {
        Thread thread = new Thread(() -> untilClosed(work), threadName);
        thread.setDaemon(true);
        thread.start();
    }

    void open(int serverPort) {
        try {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
        } catch (IOException serverIsDown) {
            reset();
            return;
        }
        run("proxy-requests", () -> {
            untilClosed(this::forwardRequests);
            // Half a close, so that the server still runs and answers what it was sent.
            server.shutdownOutput();
        });
        run("proxy-replies", () -> {
            untilClosed(this::forwardReplies);
            endTrap();
            if (!silent) {
                reset();
            }
        });
    }

    boolean isLiveSubscription() {
        return subscribed && !silent;
    }

    void silence() {
        silent = true;
    }

    void reset() {
        proxy.forget(this);
        resetClient();
        untilClosed(server::close);
    }

    void resetClient() {
        untilClosed(() -> client.setSoLinger(true, 0));
        untilClosed(client::close);
    }

    private void forwardRequests() throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int length; (length = client.getInputStream().read(buffer)) >= 0; ) {
            if (silent) {
                continue;
            }
            String bytes = new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
            if (bytes.contains("SUBSCRIBE\r\n")) {
                subscribed = true;
            }
            Trap trap = proxy.spring(true, bytes);
            if (trap != null) {
                if (trap.kind() == Trap.Kind.HOLD_REQUEST) {
                    trap.markSprung(this);
                    trap.awaitRelease();
                }
                awaitingReply = trap;
            }
            server.getOutputStream().write(buffer, 0, length);
        }
        if (silent) {
            reset();
        }
    }

    private void forwardReplies() throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int length; (length = server.getInputStream().read(buffer)) >= 0; ) {
            if (silent) {
                continue;
            }
            Trap trap = endTrap();
            if (trap == null) {
                trap = proxy.spring(false, new String(buffer, 0, length, StandardCharsets.ISO_8859_1));
            }
            if (trap != null && trap.kind() != Trap.Kind.HOLD_REQUEST) {
                trap.resetAndMarkSprung(this);
                return;
            }
            LockSupport.parkNanos(proxy.replyDelay().toNanos());
            client.getOutputStream().write(buffer, 0, length);
        }
    }

    private @Nullable Trap endTrap() {
        Trap trap = awaitingReply;
        if (trap != null) {
            awaitingReply = null;
            trap.markAnswered();
        }
        return trap;
    }

    private static void untilClosed(SocketWork work) {
        try {
            work.run();
        } catch (IOException ignored) {
            // Sockets that close at any moment are what this proxy is for.
        }
    }
}
