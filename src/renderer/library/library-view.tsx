import './library.css';
import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { SkillReview, SkillSource } from '../../shared/library.ts';
import { api } from '../bridge.ts';
import { useDraft } from '../stores/drafts.ts';
import { refresh, useCall } from '../stores/queries.ts';
import { Page } from '../widgets/page.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { useWork } from '../widgets/use-work.ts';
import { MemoryList } from './memory-list.tsx';
import { SkillList } from './skill-list.tsx';
import { SkillReviewPage } from './skill-review.tsx';

type Part = 'memory' | 'skills';

const labelled = (label: string, count: number, state: string): string =>
  count > 0 ? `${label} · ${count} ${state}` : label;

export function LibraryView() {
  const [part = 'memory', setPart] = useDraft<Part>('library-part');
  const memories = useCall('listMemories', {});
  const skills = useCall('listSkills');
  const [review, setReview] = useState<SkillReview>();
  const opening = useWork();
  const switcher = useRef<HTMLDivElement>(null);

  const open = (choose: () => Promise<SkillSource | undefined>) =>
    opening.run(async () => {
      const source = await choose();
      if (!source) return;
      setReview(undefined);
      // The folder may have broken or gone since it was listed.
      setReview(await api.reviewSkill(source).finally(() => void refresh('listSkills')));
    });

  async function chooseFolder(): Promise<SkillSource | undefined> {
    const folder = await api.chooseFolder();
    return folder ? { folder } : undefined;
  }

  async function closeReview(): Promise<void> {
    await refresh('listSkills');
    flushSync(() => setReview(undefined));
    switcher.current?.querySelector<HTMLElement>(':checked')?.focus();
  }

  if (review) {
    return (
      <SkillReviewPage
        review={review}
        onReread={() => open(async () => review.source)}
        onClose={closeReview}
      />
    );
  }
  const choices = {
    memory: labelled('Memory', memories.value?.filter(({ accepted }) => !accepted).length ?? 0, 'waiting'),
    skills: labelled(
      'Skills',
      skills.value?.filter(({ state }) => state !== 'ready').length ?? 0,
      'to check',
    ),
  };
  return (
    <Page
      title="Memory and skills"
      aside={
        <div ref={switcher}>
          <Segmented<Part> label="Show" choices={choices} value={part} onChange={setPart} />
        </div>
      }
    >
      {part === 'memory' ? (
        <MemoryList listing={memories} />
      ) : (
        <SkillList
          listing={skills}
          refusal={opening.problem}
          onInstall={() => open(chooseFolder)}
          onReview={(name) => open(async () => ({ name }))}
        />
      )}
    </Page>
  );
}
