package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.internal.store.redis.ScriptRunner.Invocation;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.RedisStateMachine;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A connection that has no thread of its own: the caller writes its command and waits for the reply. Lettuce encodes
 * the one and decodes the other. One thread uses it at a time, and after an {@link IOException} it is good for nothing.
 */
final class DirectSocket implements AutoCloseable {

    /** A request of this size fits into any idle socket's buffer, so a write never has to wait. */
    static final int MAX_REQUEST_BYTES = 4096;

    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;
    private static final int READ_BYTES = 1024;

    private final SocketChannel channel;
    private final Selector selector;
    private final RedisStateMachine decoder = new RedisStateMachine();
    private final ByteBuf buffer = Unpooled.buffer(READ_BYTES);

    private DirectSocket(SocketChannel channel, Selector selector) {
        this.channel = channel;
        this.selector = selector;
    }

    /** Connects, and signs in as the URI says. It blocks for up to twice the timeout, and for DNS. */
    static DirectSocket open(InetSocketAddress address, RedisURI uri, Duration timeout) throws IOException {
        RedisCredentials credentials =
                uri.getCredentialsProvider().resolveCredentials().block(timeout);
        long deadline = System.nanoTime() + timeout.toNanos();
        SocketChannel channel = SocketChannel.open();
        DirectSocket socket = null;
        try {
            socket = new DirectSocket(channel, Selector.open());
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            channel.socket().connect(address, (int) Math.min(timeout.toMillis() + 1, Integer.MAX_VALUE));
            channel.configureBlocking(false).register(socket.selector, SelectionKey.OP_READ);
            socket.signIn(uri, credentials, deadline);
            return socket;
        } catch (IOException | RuntimeException e) {
            channel.close();
            if (socket != null) {
                socket.close();
            }
            throw e;
        }
    }

    private void signIn(RedisURI uri, @Nullable RedisCredentials credentials, long deadline) throws IOException {
        if (credentials != null && credentials.hasPassword()) {
            CommandArgs<byte[], byte[]> user =
                    credentials.hasUsername() ? arguments().add(credentials.getUsername()) : arguments();
            ask(CommandType.AUTH, user.add(credentials.getPassword()), deadline);
        }
        if (uri.getDatabase() > 0) {
            ask(CommandType.SELECT, arguments().add(uri.getDatabase()), deadline);
        }
        if (uri.getClientName() != null) {
            askIfAllowed(CommandType.CLIENT, arguments().add("SETNAME").add(uri.getClientName()), deadline);
        }
        // A server that has no room for another client says so only now.
        askIfAllowed(CommandType.PING, arguments(), deadline);
    }

    private void askIfAllowed(CommandType type, CommandArgs<byte[], byte[]> arguments, long deadline)
            throws IOException {
        try {
            ask(type, arguments, deadline);
        } catch (RedisCommandExecutionException e) {
            if (!Failures.errorReply(e).startsWith("NOPERM")) {
                throw e;
            }
        }
    }

    /** Returns whether the server has closed the connection. Nothing else would notice before a call is in doubt. */
    boolean isBroken() {
        try {
            return buffer.clear().writeBytes(channel, 1) != 0;
        } catch (IOException e) {
            return true;
        }
    }

    /** Runs a script by its digest. The deadline is a {@link System#nanoTime()}. */
    List<Object> run(Invocation call, long deadline) throws IOException {
        CommandArgs<byte[], byte[]> arguments =
                arguments().add(call.script().digest()).add(call.keys().length);
        for (byte[] key : call.keys()) {
            arguments.add(key);
        }
        for (byte[] argument : call.arguments()) {
            arguments.add(argument);
        }
        return send(CommandType.EVALSHA, arguments, new NestedMultiOutput<>(CODEC), deadline);
    }

    private static CommandArgs<byte[], byte[]> arguments() {
        return new CommandArgs<>(CODEC);
    }

    private void ask(CommandType type, CommandArgs<byte[], byte[]> arguments, long deadline) throws IOException {
        send(type, arguments, new StatusOutput<>(CODEC), deadline);
    }

    private <T> T send(
            CommandType type,
            CommandArgs<byte[], byte[]> arguments,
            CommandOutput<byte[], byte[], T> output,
            long deadline)
            throws IOException {
        new Command<>(type, output, arguments).encode(buffer.clear());
        buffer.readBytes(channel, buffer.readableBytes());
        if (buffer.isReadable()) {
            throw new IOException("The socket did not take the whole request");
        }
        buffer.clear();
        do {
            awaitBytes(deadline);
            if (buffer.writeBytes(channel, READ_BYTES) < 0) {
                throw new EOFException("Connection closed");
            }
        } while (!decoder.decode(buffer, output));
        if (output.hasError()) {
            throw new RedisCommandExecutionException(output.getError());
        }
        return output.get();
    }

    /** An interrupt does not end the wait, which would leave the call in doubt. It is kept for the caller. */
    private void awaitBytes(long deadline) throws IOException {
        boolean interrupted = false;
        try {
            for (long left = deadline - System.nanoTime(); left > 0; left = deadline - System.nanoTime()) {
                interrupted |= Thread.interrupted();
                if (selector.select(key -> {}, TimeUnit.NANOSECONDS.toMillis(left) + 1) > 0) {
                    return;
                }
            }
            throw new SocketTimeoutException("Command timed out");
        } catch (ClosedSelectorException e) {
            throw new IOException("Connection closed", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Ends the wait of the thread that is using it. Any thread may call this. */
    void abort() {
        try (channel;
                selector) {
            selector.wakeup();
        } catch (IOException e) {
            // Nothing more can be done for a socket that will not close.
        }
    }

    @Override
    public void close() {
        abort();
        decoder.close();
    }
}
