package io.github.sessiontimer.internal.input;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Writes and reads JSON with Jackson 2 or 3. It writes no class names, so services that share no classes can share
 * payloads.
 */
interface PayloadMapper {

    void write(Object value, OutputStream out) throws IOException;

    @Nullable
    Object read(byte[] json, Type type) throws IOException;

    /**
     * Takes the application's mapper bean, or a default mapper if there is none. In both cases Jackson 3 goes before
     * Jackson 2.
     */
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
