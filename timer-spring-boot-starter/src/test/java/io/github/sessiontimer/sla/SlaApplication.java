package io.github.sessiontimer.sla;

import static org.mockito.Mockito.mock;

import io.github.sessiontimer.autoconfigure.Page;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** The classes of docs/sla.md, configured by that page's own YAML. */
@SpringBootConfiguration
@ComponentScan
@Import(SlaApplication.YamlOfThePage.class)
class SlaApplication {

    record YamlOfThePage(Environment environment) implements ImportSelector {

        @Override
        public String[] selectImports(AnnotationMetadata importer) {
            Page.at("docs/sla.md").blocks("yaml").forEach(block -> block.addTo((ConfigurableEnvironment) environment));
            return new String[0];
        }
    }

    @Bean
    Desk desk() {
        return mock(Desk.class);
    }
}
