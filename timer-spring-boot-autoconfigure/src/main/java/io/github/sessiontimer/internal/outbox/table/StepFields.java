package io.github.sessiontimer.internal.outbox.table;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The settings of one step of a row, and their tags. A tag's number and meaning never change. */
final class StepFields {

    private static final int END = 0;
    private static final int TIME = 1;
    private static final int ABSOLUTE = 2;
    private static final int OWN_TIMEOUT = 3;
    private static final int RESTART = 4;
    private static final int SEQUENCE = 5;
    private static final int PAYLOAD = 6;
    private static final int STAGE = 7;
    private static final int HOURS = 8;
    private static final int GROUP = 9;
    private static final int TRACE = 10;
    private static final int STARTED_AT = 11;
    private static final int USED = 12;

    OptionalLong time = OptionalLong.empty();
    boolean absolute;
    boolean ownTimeout;
    boolean restart;
    OptionalLong sequence = OptionalLong.empty();
    byte @Nullable [] payload;
    OptionalLong startedAt = OptionalLong.empty();
    long used;
    final Map<String, Long> stages = new TreeMap<>();

    @Nullable
    String hours;

    @Nullable
    String group;

    @Nullable
    String trace;

    void writeTo(DataOutputStream out) throws IOException {
        writeNumber(out, TIME, time);
        writeFlag(out, ABSOLUTE, absolute);
        writeFlag(out, OWN_TIMEOUT, ownTimeout);
        writeFlag(out, RESTART, restart);
        writeNumber(out, SEQUENCE, sequence);
        if (payload != null) {
            out.writeByte(PAYLOAD);
            out.writeInt(payload.length);
            out.write(payload);
        }
        for (Map.Entry<String, Long> stage : stages.entrySet()) {
            writeText(out, STAGE, stage.getKey());
            out.writeLong(stage.getValue());
        }
        writeText(out, HOURS, hours);
        writeText(out, GROUP, group);
        writeText(out, TRACE, trace);
        writeNumber(out, STARTED_AT, startedAt);
        writeNumber(out, USED, used == 0 ? OptionalLong.empty() : OptionalLong.of(used));
        out.writeByte(END);
    }

    static StepFields readFrom(DataInputStream in) throws IOException {
        StepFields fields = new StepFields();
        for (int tag = in.readUnsignedByte(); tag != END; tag = in.readUnsignedByte()) {
            switch (tag) {
                case TIME -> fields.time = OptionalLong.of(in.readLong());
                case ABSOLUTE -> fields.absolute = true;
                case OWN_TIMEOUT -> fields.ownTimeout = true;
                case RESTART -> fields.restart = true;
                case SEQUENCE -> fields.sequence = OptionalLong.of(in.readLong());
                case PAYLOAD -> fields.payload = readBytes(in);
                case STAGE -> fields.stages.put(in.readUTF(), in.readLong());
                case HOURS -> fields.hours = in.readUTF();
                case GROUP -> fields.group = in.readUTF();
                case TRACE -> fields.trace = in.readUTF();
                case STARTED_AT -> fields.startedAt = OptionalLong.of(in.readLong());
                case USED -> fields.used = in.readLong();
                default -> throw new IOException("unknown tag " + tag);
            }
        }
        return fields;
    }

    private static byte[] readBytes(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
            throw new IOException("a payload is cut short");
        }
        return in.readNBytes(length);
    }

    private static void writeFlag(DataOutputStream out, int tag, boolean set) throws IOException {
        if (set) {
            out.writeByte(tag);
        }
    }

    private static void writeNumber(DataOutputStream out, int tag, OptionalLong number) throws IOException {
        if (number.isPresent()) {
            out.writeByte(tag);
            out.writeLong(number.getAsLong());
        }
    }

    private static void writeText(DataOutputStream out, int tag, @Nullable String text) throws IOException {
        if (text != null) {
            out.writeByte(tag);
            out.writeUTF(text);
        }
    }
}
