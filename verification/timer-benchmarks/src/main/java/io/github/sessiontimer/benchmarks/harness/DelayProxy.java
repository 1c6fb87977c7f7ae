package io.github.sessiontimer.benchmarks.harness;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * A stand-in for a network: a TCP proxy on loopback that holds every byte for a fixed time, in each direction.
 *
 * <p>Each direction of a connection has two threads. One reads and notes when the bytes are due; the other sleeps until
 * then and writes them. Reading never waits for writing, so pipelined commands overlap as they do on a wire.
 */
final class DelayProxy implements AutoCloseable {

    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int ACCEPT_BACKLOG = 512;

    /** No bytes means that the sender has closed its end. */
    @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
    private record Chunk(byte[] bytes, long dueNanos) {}

    private final int targetPort;
    private final long delayNanos;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    DelayProxy(int targetPort, Duration delay) {
        this.targetPort = targetPort;
        this.delayNanos = delay.toNanos();
        try {
            listener = new ServerSocket(0, ACCEPT_BACKLOG, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::acceptAll);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void acceptAll() {
        try {
            while (true) {
                connect(listener.accept());
            }
        } catch (IOException listenerClosed) {
            close();
        }
    }

    private void connect(Socket client) {
        sockets.add(client);
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
            sockets.add(server);
            forward(client, server);
            forward(server, client);
        } catch (IOException refused) {
            disconnect(client);
        }
    }

    private void forward(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Chunk> inTransit = new LinkedBlockingQueue<>();
        threads.execute(() -> read(from, inTransit));
        threads.execute(() -> write(inTransit, to));
    }

    private void read(Socket from, BlockingQueue<Chunk> inTransit) {
        byte[] buffer = new byte[BUFFER_BYTES];
        int length;
        do {
            length = readOrEnd(from, buffer);
            inTransit.add(new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + delayNanos));
        } while (length > 0);
    }

    private static int readOrEnd(Socket from, byte[] buffer) {
        try {
            return Math.max(0, from.getInputStream().read(buffer));
        } catch (IOException closed) {
            return 0;
        }
    }

    private void write(BlockingQueue<Chunk> inTransit, Socket to) {
        try {
            OutputStream out = new BufferedOutputStream(to.getOutputStream(), BUFFER_BYTES);
            for (Chunk chunk = inTransit.take(); chunk.bytes().length > 0; chunk = inTransit.take()) {
                sleepUntil(chunk.dueNanos());
                out.write(chunk.bytes());
                // Chunks that are due together leave in one system call.
                Chunk next = inTransit.peek();
                if (next == null || next.dueNanos() - System.nanoTime() > 0) {
                    out.flush();
                }
            }
            out.flush();
        } catch (IOException closed) {
            inTransit.clear();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            disconnect(to);
        }
    }

    private static void sleepUntil(long nanos) {
        for (long left = nanos - System.nanoTime(); left > 0; left = nanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private void disconnect(Socket socket) {
        sockets.remove(socket);
        close(socket);
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        close(listener);
        sockets.forEach(this::disconnect);
        threads.shutdown();
    }
}
