package io.github.sessiontimer.internal.outbox.table;

import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Backdating;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.StartRules;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a change as the bytes of a row, and reads them back. This is stored data.
 *
 * <p>A step is its kind, its timer's name, and the fields that it has, each behind its tag. A new setting gets a new tag,
 * so that an older instance refuses just the rows that use it. Anything else needs a new {@link #VERSION}.
 *
 * <p>A kind and a {@linkplain StepFields tag} take one byte, and a zero byte ends a step. Numbers have 8 bytes, most
 * significant first, and text is as {@code writeUTF} writes it. A row with an unknown version, kind or tag is kept and
 * reported.
 */
public final class RowFormat {

    public static final int VERSION = 1;

    /**
     * The same steps, in a row whose starts each began a timer when it was first applied. If it is applied again after a
     * loss, they restart: a timer that they find then had ended, by a delivery or a direct stop that is lost as well.
     */
    static final int VERSION_THAT_RESTARTS = -1;

    private static final int START = 1;
    private static final int STOP = 2;
    private static final int PAUSE = 3;
    private static final int RESUME = 4;
    private static final int RESCHEDULE = 5;

    /** It is no step. It comes before them, with the token of the delivery whose handler has made the change. */
    private static final int BY_HANDLER = 6;

    private static final int ERASE = 7;

    /** {@code heldToken} is null unless the session's own handler has written the row. */
    public record Steps(List<Command<?>> commands, @Nullable String heldToken) {}

    private RowFormat() {}

    public static byte[] encode(List<Command<?>> commands) {
        return encode(commands, null);
    }

    public static byte[] encode(List<Command<?>> commands, @Nullable String heldToken) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(64);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (heldToken != null) {
                out.writeByte(BY_HANDLER);
                out.writeUTF(heldToken);
            }
            for (Command<?> command : commands) {
                out.writeByte(kindOf(command));
                out.writeUTF(command.timer().storedAs());
                fieldsOf(command).writeTo(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static int kindOf(Command<?> command) {
        if (command instanceof Command.Start) {
            return START;
        } else if (command instanceof Command.Stop) {
            return STOP;
        } else if (command instanceof Command.Pause) {
            return PAUSE;
        } else if (command instanceof Command.Resume) {
            return RESUME;
        } else if (command instanceof Command.Reschedule) {
            return RESCHEDULE;
        } else if (command instanceof Command.Erase) {
            return ERASE;
        }
        throw new IllegalArgumentException(
                "No row can hold a " + command.getClass().getSimpleName() + ".");
    }

    private static StepFields fieldsOf(Command<?> command) {
        StepFields fields = new StepFields();
        fields.payload = command.payload();
        fields.hours = command.hours();
        fields.sequence = command.sequence();
        if (command instanceof Command.Start start) {
            fields.time = OptionalLong.of(start.time());
            fields.absolute = start.absolute();
            fields.ownTimeout = start.ownTimeout();
            fields.restart = start.restart();
            fields.group = start.rules().group();
            fields.trace = start.rules().trace();
            fields.startedAt = start.rules().backdating().startedAt();
            fields.used = start.rules().backdating().used();
            fields.stages.putAll(start.rules().stages().afters());
        } else if (command instanceof Command.Reschedule change) {
            fields.time = change.time();
            fields.absolute = change.absolute();
            fields.group = change.group();
            fields.stages.putAll(change.stages().afters());
        }
        return fields;
    }

    /**
     * Throws an {@link IllegalArgumentException} that says why, if this instance cannot read the row.
     *
     * @param declared finds the timer of a step that follows the timer's settings
     * @param any finds that of a step which only ends what is stored
     */
    public static Steps decode(
            int version,
            byte[] steps,
            Function<String, TimerDefinition> declared,
            Function<String, TimerDefinition> any) {
        if (version != VERSION && version != VERSION_THAT_RESTARTS) {
            throw new IllegalArgumentException(
                    "The row has version %d, but this instance reads version %d. Upgrade the starter."
                            .formatted(version, VERSION));
        }
        List<Command<?>> commands = new ArrayList<>(1);
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(steps))) {
            String heldToken = null;
            if (steps.length > 0 && steps[0] == BY_HANDLER) {
                in.skipNBytes(1);
                heldToken = in.readUTF();
            }
            do {
                int kind = in.readUnsignedByte();
                String timer = in.readUTF();
                StepFields fields = StepFields.readFrom(in);
                fields.restart |= version == VERSION_THAT_RESTARTS;
                commands.add(commandOf(kind, (kind == STOP || kind == ERASE ? any : declared).apply(timer), fields));
            } while (in.available() > 0);
            return new Steps(commands, heldToken);
        } catch (IOException e) {
            throw new IllegalArgumentException("The row's steps are damaged, or come from a newer starter: " + e, e);
        }
    }

    private static Command<?> commandOf(int kind, TimerDefinition timer, StepFields fields) throws IOException {
        OwnStages stages = fields.stages.isEmpty() ? OwnStages.NONE : new OwnStages(fields.stages);
        return switch (kind) {
            case START ->
                new Command.Start(
                        timer,
                        fields.time.orElseThrow(() -> new IOException("a start has no time")),
                        fields.absolute,
                        fields.ownTimeout,
                        fields.restart,
                        fields.sequence,
                        fields.payload,
                        new StartRules(
                                stages,
                                fields.hours,
                                fields.group,
                                fields.trace,
                                new Backdating(fields.startedAt, fields.used)));
            case STOP -> new Command.Stop(timer, fields.sequence);
            case ERASE -> new Command.Erase(timer);
            case PAUSE -> new Command.Pause(timer, fields.sequence);
            case RESUME -> new Command.Resume(timer, fields.sequence);
            case RESCHEDULE ->
                new Command.Reschedule(
                        timer, fields.time, fields.absolute, stages, fields.hours, fields.group, fields.payload);
            default -> throw new IOException("unknown kind of step " + kind);
        };
    }
}
