// Goes from ui/ to ui, with the same view.
location.replace(`../ui${location.search}${location.hash}`);
