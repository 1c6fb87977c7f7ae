package io.github.sessiontimer.internal.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;

/** Either generation of Jackson. Writes no class names, so services that share no classes can share payloads. */
interface PayloadMapper {

    byte[] write(Object value) throws IOException;

    <T> @Nullable T read(byte[] json, Class<T> type) throws IOException;

    /** Prefers a mapper that the application has set up to a default one, and then Jackson 3 to Jackson 2. */
    static PayloadMapper of(BeanFactory beans, @Nullable ClassLoader loader) throws IOException {
        boolean three = ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", loader);
        boolean two = ClassUtils.isPresent("com.fasterxml.jackson.databind.ObjectMapper", loader);
        PayloadMapper json = three ? Jackson3PayloadMapper.ofBean(beans) : null;
        if (json == null && two) {
            json = Jackson2PayloadMapper.ofBean(beans);
        }
        if (json != null) {
            return json;
        }
        if (!three && !two) {
            throw new IOException("Jackson is not on the class path."
                    + " Add spring-boot-starter-json, or use a String or byte[] payload.");
        }
        return three ? Jackson3PayloadMapper.ofDefaults() : Jackson2PayloadMapper.ofDefaults();
    }
}
