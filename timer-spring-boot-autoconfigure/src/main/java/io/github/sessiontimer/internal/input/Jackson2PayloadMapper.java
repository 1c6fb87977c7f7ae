package io.github.sessiontimer.internal.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** JSON by Jackson 2. */
final class Jackson2PayloadMapper implements PayloadMapper {

    private final ObjectMapper mapper;

    private Jackson2PayloadMapper(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    static @Nullable PayloadMapper ofBean(BeanFactory beans) {
        ObjectMapper mapper = beans.getBeanProvider(ObjectMapper.class).getIfUnique();
        if (mapper == null
                || !JsonFactory.FORMAT_NAME_JSON.equals(mapper.getFactory().getFormatName())) {
            return null;
        }
        boolean writesClassNames = mapper.getSerializationConfig().getDefaultTyper(null) != null;
        return new Jackson2PayloadMapper(writesClassNames ? mapper.copy().deactivateDefaultTyping() : mapper);
    }

    static PayloadMapper ofDefaults() {
        return new Jackson2PayloadMapper(new ObjectMapper()
                .findAndRegisterModules()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS));
    }

    @Override
    public void write(Object value, OutputStream out) throws IOException {
        mapper.writeValue(out, value);
    }

    @Override
    public @Nullable Object read(byte[] json, Type type) throws IOException {
        return mapper.readValue(json, mapper.constructType(type));
    }
}
