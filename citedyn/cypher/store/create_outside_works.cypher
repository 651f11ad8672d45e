// A batch of outside works from parallel lists. They stay hidden until store/reveal_outside.
UNWIND range(0, size($id) - 1) AS i
CREATE (w:OutsideLabel {id: $id[i], year: $year[i], title: $title[i]})
RETURN collect(id(w)) AS nodes
