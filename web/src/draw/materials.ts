// Bunshin's materials as those of three.js.

import * as THREE from "three";
import type { Bunshin } from "../engine/bunshin.ts";

const slots = { diffuse: 0, normal: 1, emissive: 2, metallicRoughness: 3, occlusion: 4 };
const alphaModes = { mask: 1, blend: 2 };
const wraps = [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping];
export const uvAttributes = ["uv", "uv1", "uv2", "uv3"];

export class Materials {
  private readonly bunshin: Bunshin;
  private readonly model: number;
  /** By the address of their pixels, so that each image is copied and uploaded once. */
  private readonly images = new Map<number, THREE.DataTexture>();
  readonly textures: THREE.Texture[] = [];

  constructor(bunshin: Bunshin, model: number) {
    this.bunshin = bunshin;
    this.model = model;
  }

  /** For a mesh with that many UV sets. */
  make(index: number, uvSets: number): THREE.MeshStandardMaterial | THREE.MeshBasicMaterial {
    const own = this.bunshin.info("model_get_material", this.model, index);
    const map = (slot: number) => this.texture(index, slot, Math.min(uvSets, uvAttributes.length));
    const opacity = own.diffuse[3];
    const common = {
      name: own.name,
      color: new THREE.Color().fromArray(own.diffuse),
      map: map(slots.diffuse),
      opacity,
      transparent: own.alphaMode === alphaModes.blend,
      alphaTest: own.alphaMode === alphaModes.mask ? own.alphaCutoff : own.alphaMode === alphaModes.blend ? 0.02 : 0,
      side: own.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
    };
    if (own.unlit) return new THREE.MeshBasicMaterial(common);
    const metallicRoughness = map(slots.metallicRoughness);
    const shiny = Math.max(...own.specular.slice(0, 3)) > 0;
    return new THREE.MeshStandardMaterial({
      ...common,
      emissive: new THREE.Color().fromArray(own.emissive),
      emissiveMap: map(slots.emissive),
      metalness: own.metallic,
      roughness: own.roughness >= 0 ? own.roughness : shiny ? (2 / (own.shininess + 2)) ** 0.25 : 1,
      metalnessMap: metallicRoughness,
      roughnessMap: metallicRoughness,
      normalMap: map(slots.normal),
      // v runs down the image, and three.js takes its tangents from v.
      normalScale: new THREE.Vector2(own.normalScale, -own.normalScale),
      aoMap: map(slots.occlusion),
      aoMapIntensity: own.occlusionStrength,
    });
  }

  dispose(): void {
    for (const texture of this.textures) texture.dispose();
  }

  private texture(material: number, slot: number, uvSets: number): THREE.Texture | null {
    const own = this.bunshin.info("model_get_texture", this.model, material, slot);
    if (own.pixels === 0 || uvSets === 0) return null;
    let image = this.images.get(own.pixels);
    if (!image) {
      const pixels = this.bunshin.view(Uint8Array, own.pixels, 4 * own.width * own.height).slice();
      image = new THREE.DataTexture(pixels, own.width, own.height);
      this.images.set(own.pixels, image);
    }
    const texture = image.clone();
    texture.colorSpace = slot === slots.diffuse || slot === slots.emissive ? THREE.SRGBColorSpace : THREE.NoColorSpace;
    texture.channel = own.uvSet < uvSets ? own.uvSet : 0;
    texture.wrapS = wraps[own.wrapU];
    texture.wrapT = wraps[own.wrapV];
    texture.magFilter = own.smooth ? THREE.LinearFilter : THREE.NearestFilter;
    texture.minFilter = THREE.LinearMipmapLinearFilter;
    texture.generateMipmaps = true;
    texture.matrixAutoUpdate = false;
    texture.matrix.fromArray([...own.uAxis, 0, ...own.vAxis, 0, ...own.offset, 1]);
    this.textures.push(texture);
    return texture;
  }
}
