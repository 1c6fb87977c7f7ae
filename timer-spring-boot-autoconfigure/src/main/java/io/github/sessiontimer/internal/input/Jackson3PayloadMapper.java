package io.github.sessiontimer.internal.input;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON by Jackson 3. */
final class Jackson3PayloadMapper implements PayloadMapper {

    private final JsonMapper mapper;

    private Jackson3PayloadMapper(JsonMapper mapper) {
        this.mapper = mapper;
    }

    static @Nullable PayloadMapper ofBean(BeanFactory beans) {
        JsonMapper mapper = beans.getBeanProvider(JsonMapper.class).getIfUnique();
        if (mapper == null) {
            return null;
        }
        boolean writesClassNames = mapper.serializationConfig().getDefaultTyper(null) != null;
        return new Jackson3PayloadMapper(
                writesClassNames ? mapper.rebuild().deactivateDefaultTyping().build() : mapper);
    }

    static PayloadMapper ofDefaults() {
        return new Jackson3PayloadMapper(JsonMapper.builder()
                .findAndAddModules()
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .build());
    }

    @Override
    public void write(Object value, OutputStream out) {
        // Not wrapped: the exception's message has the path to the failure, whose keys may be huge.
        mapper.writeValue(out, value);
    }

    @Override
    public @Nullable Object read(byte[] json, Type type) throws IOException {
        try {
            return mapper.readValue(json, mapper.constructType(type));
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
