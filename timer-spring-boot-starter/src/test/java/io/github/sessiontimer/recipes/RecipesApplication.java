package io.github.sessiontimer.recipes;

import static org.mockito.Mockito.mock;

import io.github.sessiontimer.autoconfigure.Page;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The classes of docs/recipes.md, configured by that page's own YAML. */
@SpringBootConfiguration
@ComponentScan
@EnableTransactionManagement
@Import(RecipesApplication.YamlOfThePage.class)
class RecipesApplication {

    /** A selector is asked before the conditions of the auto-configuration, which read some of these keys. */
    record YamlOfThePage(Environment environment) implements ImportSelector {

        @Override
        public String[] selectImports(AnnotationMetadata importer) {
            Page.at("docs/recipes.md")
                    .blocks("yaml")
                    .forEach(block -> block.addTo((ConfigurableEnvironment) environment));
            return new String[0];
        }
    }

    @Bean
    Chats chats() {
        return mock(Chats.class);
    }

    @Bean
    Orders orders() {
        return mock(Orders.class);
    }

    @Bean
    Tenants tenants() {
        return mock(Tenants.class);
    }

    @Bean
    Sms sms() {
        return mock(Sms.class);
    }

    @Bean
    DataSource dataSource() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    @Bean
    Database database(DataSource dataSource) {
        return new Database(dataSource);
    }
}
