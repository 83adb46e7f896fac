// What the task stage hands to the mesh stage: one tile of grass.

const uint BLADES = 32;

struct Tile {
    vec3 origin;
    float height;
};

taskPayloadSharedEXT Tile tile;
